"""Each job in each tool, with a file to a package.

A job is a function of a case and a tolerance, which returns a tuple of arrays.
Only iterative solvers use the tolerance. Each squares it if it bounds a change
in the objective, so that the error in the fit falls about as it does.
"""
