"""What an archive needs once it has accounts: who is asking, and what they may see."""
