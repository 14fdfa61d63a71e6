"""The Standard Combat Series: what its games share. A title adds its charts and its own rules.

The series' rulebook is known only at second hand, so a fault that rests on it is a doubt.
"""
