"""The English that sentences are read with: each word, by the part that it can play in an order.

A word that is not here keeps its order from being played unasked, so a gap in these lists costs
a question. An underscore joins the words of an idiom, and apostrophes are left out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

_VERBS = {
    "move": """
        move go come send bring take get head push pull shift march drive run race rush dash hurry
        hasten speed sprint scoot scurry scamper scuttle scramble bolt dart zip zoom whizz fly sweep
        roll rumble trundle clank clatter rattle grind churn plough plow lumber crawl creep inch
        edge ease nudge sneak slip slide sidle sidestep shuffle step walk stroll amble saunter mosey
        wander meander trudge plod slog tramp trek hike jog trot gallop ride motor truck cruise sail
        travel journey proceed continue carry_on press forge barrel thunder roar tear charge storm
        surge lunge thrust punch probe swing wheel veer loop hook circle curl cut climb descend drop
        hop jump leap nip pop bound cross ford pass follow trail tag relocate redeploy transfer
        reposition return leave depart set_off set_out start dispatch despatch order shove throw
        haul drag tow limp stagger stumble drift filter infiltrate exploit manoeuvre maneuver close
        make make_way hustle hightail leg_it beetle bimble toddle potter scarper switch lead spread
        fan use spend burn limber mount work_its_way work_their_way skirt flank outflank divert
        detour break venture steam plunge dive duck tuck squeeze file stream flow pour rally commit
        rotate slot shunt bump kick_off open begin put_its_foot_down floor_it mv mov go_in pile_in
        pile_into go_for make_a_move make_move make_movement make_a_dash make_a_run make_a_beeline
        make_tracks nose roam rove scout glide skid slink steal sortie sally lurch bounce breeze
        coast hare pelt streak rocket shoot whip wend thread weave crash smash bulldoze muscle barge
        force knock chase make_its_escape make_its_way strike_out stay_on_the_road keep_to_the_road
        stick_to_the_road abandon vacate quit scatter escape hitch_a_lift hitch_a_ride work wind
    """,
    "move place": """
        move go reach occupy seize grab take capture put place park deploy position station post
        stop halt end finish land settle enter arrive end_up wind_up fetch_up take_up set_up join
        unlimber plug fill retake tuck_in go_in converge concentrate assemble gather meet regroup
        fall_in choose pick opt_for take_possession_of catch_up claim stick rejoin plant install
        establish secure come_to_rest pull_up pull_in draw_up line_up plonk debus dismount unload
    """,
    "retreat": """
        retreat withdraw retire flee recoil rout fall_back pull_back pull_out give_ground give_way
        run_away back_off back_up back_away back_out bug_out escape ret retr beat_a_retreat
        beat_a_hasty_retreat make_the_retreat run_for_it force_back drive_back push_back throw_back
        knock_back
    """,
    "advance place": "advance pursue follow_up adv",
    "displace": "displace",
    "enter": """
        enter arrive appear come_on come_in bring_on bring_in show_up turn_up reinforce
        join_the_fray join_the_battle join_the_game
    """,
    "exit": "exit leave_the_map leave_the_board",
    "attack": """
        attack assault hit strike storm engage charge fight battle take_on go_after go_for go_in
        gang_up team_up pile_into pile_on pile_in have_a_go have_a_crack take_a_swing take_a_shot
        take_a_crack lay_into tear_into wade_into slam smash bash pound hammer batter clobber whack
        thump wallop blast shoot fire open_fire open_up counterattack counter-attack tackle target
        try_its_luck try_their_luck combine declare launch soak_off soak maul pounce fall_on join_in
        set_about atk att resolve have_at lash_out fall_upon set_upon pitch_into crush
    """,
    "eliminate": """
        eliminate elim destroy kill die perish remove lose wipe_out surrender annihilate
        bite_the_dust take_off sacrifice give_up buy_the_farm buy_it go_down vaporize evaporate
        disintegrate obliterate
    """,
    "reduce": "reduce flip lose_a_step lose_one_step lose_1_step take_a_step_loss",
    "support": """
        support help assist back_up add lend contribute chip_in shell bombard give provide
        lend_a_hand call_in call_on answer reply commit
    """,
    "stay": """
        stay remain hold sit stand wait rest dig_in keep guard stay_put sit_tight defend garrison
        stop_there halt_there leave_alone idle do_nothing no_change leave_in_peace hold_its_fire
        hold_fire hold_their_fire
    """,
    # Verbs that say something of a unit or a hex, and move nothing.
    "opinion": """
        like love hate fear scare worry bother annoy frighten surprise watch see notice look seem
        feel sound remember forget regret admire envy miss deserve need cost count matter mean know
        check keep_an_eye beware mind wonder believe reckon glare stare face block control own
        belong touch border lie live survive hurt enjoy read say tell ask thank agree run_out_of
        save stay_out keep_out go_easy hear decide move_house run_short run_low
    """,
    "inert": """
        point signal wave shout call talk speak radio report turn aim aspire cover screen threaten
        extend stretch connect link compare apply refer amount prefer object appeal react respond
        trace project yearn long fail hesitate pretend feint attempt struggle prepare listen
    """,
    "musing": """
        think_about think_of consider contemplate toy_with tempt imagine dream ponder debate hope_to
        plan_to plan_on intend_to expect_you expect_to look_at hope_for
    """,
    "not": "refuse decline pass_on decide_against reject rule_out skip doubt resist",
    # What may stand between a denial and the order that it denies.
    "bridge": "fancy bother want dare think risk feel_like try let allow afford need manage see",
    "do": "do",
}
_IRREGULAR = """
    go:went,gone come:came send:sent bring:brought take:took,taken get:got drive:drove,driven
    run:ran speed:sped fly:flew,flown sweep:swept grind:ground creep:crept slide:slid sneak:snuck
    ride:rode tear:tore swing:swung leap:leapt leave:left throw:threw,thrown make:made lead:led
    spend:spent break:broke begin:began withdraw:withdrew,withdrawn flee:fled fall:fell,fallen
    give:gave,given strike:struck fight:fought shoot:shot lay:laid lose:lost bite:bit hold:held
    sit:sat stand:stood dig:dug keep:kept see:saw,seen feel:felt forget:forgot mean:meant
    know:knew buy:bought say:said tell:told think:thought do:did,done have:had wind:wound lend:lent
"""
_WORDS = {
    "to": """
        to into onto unto as_far_as till 2 -> - over_to up_to as_far_west_as as_far_east_as
        as_far_north_as as_far_south_as as_far_forward_as as_far_back_as round_to around_to
        until_it_gets_to until_it_reaches until_they_reach
    """,
    "via": "via through thru by_way_of along over across using",
    "from": "from frm fm out_of ex",
    "from move stay": "leave leaves leaving",
    "at": "at in on @ inside",
    "at enter": "on_at in_at on_in",
    "with": "with w by using plus + along_with together_with as_does as_do so_does so_do",
    "for": "for",
    "against attack": "against vs v versus x",
    "beside": """
        next_to adjacent_to adj_to close_to closer_to nearer_to beside behind near facing opposite
        toward towards of past around round alongside between beyond outside off_of adj
        short_of in_front_of in_support_of in_range_of avoiding bypassing under within
    """,
    "and": "and & then n",
    "contrast": "but so however though although yet whereas",
    "aside": """
        which where because since cos coz cuz as so_that so_as_to in_order_to ready shout_if yell_if
        say_if let_me_know_if tell_me_if
    """,
    "aside musing": "hoping",
    "and while": "while whilst meanwhile before after followed_by",
    "article": "the a an my our his its their this that these those some teh",
    "article your": "your ur yer",
    "you": "you u ya youll youve",
    "you be": "youre",
    "self": "i we ive weve ill",
    "self be": "im",
    "pronoun": "it he him she they them mine yours itself which_then",
    "pronoun be": "it's hes theyre",
    "be": """
        is are am was were be been being 's thats theres heres has have had having got whats
    """,
    "noun": """
        stack units counters pieces guns lads boys guys men chaps fellows troops forces force lot
        battalions brigades regiments companies group column defenders attackers survivors remnants
        everything everyone everybody all crew gunners sappers spearhead vanguard reserve reserves
        friends ones tankers grunts enemy halftracks vehicles trucks squadron platoon howitzers
        cannon jeeps scouts commandos riflemen infantrymen centurions pattons shermans
    """,
    "noun single": """
        unit counter piece battalion bn brigade bde regiment company battery guy man chap fellow lad
        boy one defender attacker survivor friend gun
    """,
    "noun reinforcement": "reinforcement reinforcements reinf reinfs newcomers arrivals",
    "noun abbreviation": "tk tks armd engr engrs eng mot art panzer panzers",
    "single": "top bottom half either_one",
    "ground": """
        road roads highway track trail path route way line gap hole ground terrain ridge hill hills
        dunes sand desert swamp marsh woods forest grove town village city farm canal river stream
        lake bridge crossing crossroads junction bank shore coast valley pass slope heights rough
        clear fort ditch flank front centre center middle rear edge corner side zone zoc zocs map
        distance range space spot area sector corridor supply open cover board depot base camp
        airfield fork wadi oasis orchard fields field_of_fire
    """,
    "direction": """
        north south east west northeast northwest southeast southwest north-east north-west
        south-east south-west ne nw se sw northward southward eastward westward northwards
        southwards eastwards westwards left right forward forwards ahead backward backwards sideways
        onward onwards inland fwd direction
    """,
    "direction retreat": "back",
    "exit": "off_the_map off_the_board off_map off-map",
    "eliminate": """
        dead toast kia dead_pile history gone no_more death ded finished done_for a_goner
    """,
    "filler": """
        hex hexes hexagon up down out off away home there here now just also too still again first
        second third next last finally lastly firstly secondly ok okay well oh ah alright anyway yes
        yeah yep please pls plz will shall going_to gonna lets let_me let_us time_to have_to has_to
        had_to must forced_to decided_to decide_to choose_to chose_to elect_to this_turn this_time
        right_now for_now at_last at_once of_course as_well as_usual as_planned as_promised
        as_ordered as_expected as_before as_required in_turn all_the_way straight flat_out
        full_speed top_speed at_speed fast hard alone together each only even very quite bit little
        good_order in_good_order after_combat last_but_not_least one_more once_more for_you for_me
        as_fast_as_it_can as_far_as_it_can respectively position positions movement combat old new
        fresh big small lone poor brave trusty plucky weak strong heavy light lead leading main
        final whole entire remaining northern southern eastern western northernmost southernmost
        empty vacated vacant adjacent nearby armored armoured sitting standing waiting stationed
        located currently stacked starting lol haha btw um er hmm ugh ouch sigh sadly hooray cheers
        thanks thx sir mate luck hopeful total odds table crt result die dice differential diff
        strength factors points mp mps by_road by_track cross_country after_them after_it after_him
        after_all enough more than nearly_forgot almost_forgot took_the_liberty_of
        take_the_liberty_of taken_the_liberty_of seizes_its_chance takes_its_chance must_to
        had_better id_better k kk sry thats_it thats_all except_that promptly think_ill guess_ill
        suppose_ill reckon_ill think_i_will suppose_id_better think_id_better im_afraid by_force
        doesnt_hang_about wastes_no_time loses_no_time without_delay without_further_ado
        no_hesitation lets_try ill_try i_try is_to are_to has_no_choice_but_to have_no_choice_but_to
        no_choice_but_to nothing_for_it_but_to cant_help no_prizes_for_guessing if_you_must_know
        if_you_please if_you_dont_mind unlike_last_turn as_you_expected wide lets_see_if see_if
        move_is moves_are some_thought much_thought long_thought to_contact into_contact cut_off
        contact short nor path_is route_is better_get decided_on decide_on settled_on lets_have
        as_always as_ever came_up comes_up in_support unsupported unaided singlehanded single-handed
        in_place in_position sorry_if goodbye farewell bye just_in_case for_better_or_worse
        more_or_less now_or_never the_turn_of elected_to opted_to managed_to manages_to
        without_a_fight about_time_too
    """,
    "if": """
        if unless whether suppose supposing assuming provided in_case had_i had_you should_you
        wait_until wait_till
    """,
    "would": """
        could would_have wouldve could_have couldve should_have shouldve might_have id_have would_be
        youd can_reach can_see can_hit can_fire can_get can_still can_only can_just ought
        threatens_to threaten_to remind_me told_me wants_me expect_me want_me recommends recommend
        suggests much_as id_be hard_to_see can_expect
    """,
    "not": """
        not never no nobody nothing none neither no_way no_one without instead_of rather_than
        wont cant cannot couldnt wouldnt shouldnt dont doesnt didnt mustnt darent unable too_late
        decided_not_to decided_not shant not_sure avoid no_point no_point_in no_sense no_need
        no_need_to no_chance no_intention no_plans no_reason
    """,
    "not be": "isnt arent wasnt werent aint hasnt havent hadnt",
    "musing": """
        wish wished nearly almost was_going_to were_going_to was_about_to wanted_to meant_to
        had_planned my_plan the_plan feared id_love would_love was_hoping was_gonna hope
        hopes do_hope i_wish lets_say you_think you_thought you_reckon say_that dreamt pretend
        pretends pretending picture fancy_that bet
    """,
    "future": """
        next_turn next_time next_game next_go next_move next_week one_day some_day someday in_a_turn
        in_two_turns following_turn the_next_turn tomorrow one_more_turn next_phase any_time_soon
        if_i_were_you in_your_place in_your_shoes
    """,
    "future habit": "normally usually typically always often sometimes generally every_game",
    "attack filler": "attack_is target_is combat_is battle_is fight_is",
    "earlier": """
        last_turn last_time last_game previous_turn previous_game other_game our_last_game
        historically in_real_life originally turns_ago years_ago last_year last_week yesterday
        solitaire practice_game in_hindsight example_of_play last_night's
    """,
    "doubt": """
        would id wed should might may can maybe perhaps probably possibly presumably likely ideally
        hopefully theoretically hypothetically supposedly apparently allegedly potentially
        conceivably alternatively previously formerly initially recently shortly hardly barely
        scarcely eventually ultimately later soon earlier already when whenever once until or either
        otherwise else_if if_ok if_so if_not think thinking thought guess bet assume expect predict
        suspect want wants wanted plan plans planned planning intention idea ideas option options
        alternative possibility example eg e.g theory suggest suggestion advice advise recommend
        hint tip threat prediction forecast draft provisional tentative rule rules rulebook book
        able instead rather other another same likewise ditto used_to supposed turns world future
        some_point due_course except prob shud wud game games anything_but expected halfway half-way
        partway part_way part_of_the_way most_of_the_way half_the_way anywhere everywhere somewhere
        thereabouts all_but everything_but everybody people provisionally tentatively conditionally
        notionally optionally virtually practically ostensibly seemingly reportedly traditionally
        customarily ordinarily commonly frequently rarely seldom invariably occasionally
        subsequently unlikely approximately roughly hypothetical conditional proposal propose
        proposed suggested preview pending subject_to depending awaiting monday tuesday wednesday
        thursday friday saturday sunday weekend not_only would_rather rematch replay days week weeks
        month months year sometime
    """,
    "question": "why how what who whose where which_way",
    "request": "can_you could_you would_you will_you mind_if ok_if can_i may_i shall_i how_about",
    "adverse": """
        too_far too_risky too_exposed too_dangerous too_slow too_much too_many illegal impossible
        suicide suicidal madness silly stupid daft crazy foolish mistake blunder pointless hopeless
        blocked out_of_range out_of_reach out_of_the_question tempting
    """,
    "opinion": """
        good bad nice fine great best worst better worse awful terrible horrible lovely tough nasty
        ugly thin safe lonely exposed stuck trapped surrounded pinned doomed vulnerable key
        important nuisance problem pain trouble mess long far slow risky lucky unlucky pity shame
        typical fun worried afraid glad happy sorry congratulations well_done pest chancy dicey
        menacing no_luck no_joy no_good raring itching keen eager nervous
    """,
    "affirm": """
        anyway anyhow regardless nevertheless nonetheless after_all here_goes so_be_it why_not
        go_for_it going_for_it went_for_it what_the_hell what_the_heck sod_it
        go_ahead lets_go
    """,
    "retraction": """
        cancel cancels cancelled canceled ignore disregard undo scratch scrap strike_that belay
        forget_that forget_it change_my_mind changed_my_mind take_that_back take_it_back kidding
        joking joke jk thought_better never_mind nevermind nvm or_not not_really hang_on hold_on
        hold_that typo retract void in_my_dreams as_if i_wish nah nope wrong_hex my_bad my_mistake
        psych take_back took_back taking_back
    """,
    "retraction correction": """
        no_wait wait_no make_that make_it i_mean i_meant correction oops whoops or_rather no_sorry
        on_second_thought on_second_thoughts second_thoughts
    """,
    "correction": "sorry actually no wait er um rather hmm",
    "count": "both pair two three four five six",
    # A loser's plight, which is no denial of the loss that follows.
    "filler plight": """
        cant_retreat cannot_retreat can_not_retreat no_retreat unable_to_retreat nowhere_to_go
        nowhere_to_run has_nowhere_to_go has_nowhere_to_run has_no_retreat cant_get_away cant_escape
        cannot_escape no_escape no_way_out nowhere_to_retreat has_nowhere_to_retreat
    """,
    "filler idiom": """
        no_fpf no_air no_barrage no_support no_choice no_surprise no_surprises nothing_fancy
        why_not wish_me_luck here_goes here_goes_nothing cant_resist couldnt_resist
    """,
}

MOTIONS = frozenset({"move", "retreat", "advance", "displace", "enter", "exit"})
ACTIONS = MOTIONS | {"attack", "eliminate", "reduce", "special"}
"""The kinds of verb that give an order. A title's own verbs are ``special``."""
LINKS = ("beside", "against", "to", "from", "at", "via", "with", "for")
"""The kinds of word that lead up to a hex, the most telling first."""
UNREAL = frozenset({"if", "would", "not", "musing"})
HEDGES = UNREAL | {"future", "earlier", "doubt", "request", "retraction", "adverse"}
"""The kinds of word that keep an order from being played unasked."""
HARMLESS = frozenset(
    {*LINKS, "hex", "name", "noun", "pronoun", "self", "article", "count", "single", "ground"}
    | {"direction", "filler", "and", "contrast", "comma", "stop"}
)
"""Those that change nothing in an order, once its hexes and names have found their places."""


def _inflected(verb: str, past: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yield a verb's forms, each with its kind. Misspelt forms among them do no harm."""
    head, gap, rest = verb.partition("_")
    stem = f"{head[:-1]}i" if re.search(r"[^aeiou]y$", head) else head.removesuffix("e")
    forms = {
        "base": [head],
        "finite": ["has" if head == "have" else f"{head}s", f"{stem}es"],
        "past": [f"{stem}ed", f"{head}{head[-1]}ed", *past.get(head, head + "ed").split(",")],
        "gerund": [f"{head.removesuffix('e')}ing", f"{head}{head[-1]}ing"],
    }
    return ((f"{word}{gap}{rest}", kind) for kind, words in forms.items() for word in words)


def _kinds_by_word() -> dict[str, frozenset[str]]:
    kinds: dict[str, set[str]] = defaultdict(set)
    past = dict(each.split(":") for each in _IRREGULAR.split())
    for names, verbs in _VERBS.items():
        for verb in verbs.split():
            for word, form in _inflected(verb, past):
                kinds[word] |= {*names.split(), form}
    for names, words in _WORDS.items():
        for word in words.split():
            kinds[word] |= {*names.split()}
    return {word.replace("_", " "): frozenset(each) for word, each in kinds.items()}


KINDS = _kinds_by_word()
"""Each word or idiom, with all the parts that it can play."""
IDIOM_STARTS = frozenset(words.split()[0] for words in KINDS if " " in words)
LONGEST_IDIOM = max(words.count(" ") for words in KINDS) + 1
