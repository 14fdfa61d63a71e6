"""The replay's JSON: frames, their pages, and the text beside them."""
