"""The textbook: plain arrays in and out, and nothing checked.

In the book's order, read least_squares, inference, qr, best_subset, greedy,
stagewise, ridge, thresholds, coordinate_descent, homotopy, sign_search, bayes,
convergence, posterior, components and selection.
"""
