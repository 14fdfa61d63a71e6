"""The typed JSON of the command line and the API. Add fields freely; rename none.

A struct's docstring is its description in OpenAPI. Give an answer's fields no defaults, or they
are described as optional.
"""
