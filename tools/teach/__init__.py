"""The teacher's material: papers, keys, projects and marking sheets.

None of it goes into the site or the PDF. Run it by `make teach`.
"""
