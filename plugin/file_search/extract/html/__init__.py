"""HTML and XML, as a person reads them."""
