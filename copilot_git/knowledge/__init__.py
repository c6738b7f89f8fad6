"""Knowledge repositories: the documents, skills and extensions that a team shares."""
