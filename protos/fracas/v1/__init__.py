"""Version 1 of the API, generated from the .proto files in this folder."""
