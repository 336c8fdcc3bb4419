"""JSON files of networks, results and fitted estimators."""
