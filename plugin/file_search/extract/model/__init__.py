"""What every reader gives: a Document, with its lines and what the file says about them."""
