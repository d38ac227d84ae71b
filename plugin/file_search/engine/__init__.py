"""What Python and the server both build on."""
