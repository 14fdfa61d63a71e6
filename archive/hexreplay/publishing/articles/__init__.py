"""Articles. One text is parsed into one document, and every page and export is made from that."""
