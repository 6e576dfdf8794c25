"""Many problems on stored Gram matrices, solved side by side for rising C.

    maximise  pᵀα − εΣ|αᵢ| − ½αᵀKα   subject to  Σαᵢ = 0  and  C·lowᵢ ≤ αᵢ ≤ C·highᵢ

The methods are those of `block_pivots.py` and `newton.py`, run until the KKT conditions hold. A
round is the same few array operations for all the problems, so small ones share their cost. Every
array has a row for each problem.
"""
