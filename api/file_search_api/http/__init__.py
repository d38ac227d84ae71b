"""The HTTP door: the app, its guards and its routes."""
