"""The text of pictures, read by Tesseract."""
