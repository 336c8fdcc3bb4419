"""What the estimators add to a search: model selection, evaluation and input reduction."""
