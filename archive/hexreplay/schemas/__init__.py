"""The typed JSON of the command line, the API and OpenAPI."""
