"""Variables, scopes and the other parts of the API that the rest builds on."""
