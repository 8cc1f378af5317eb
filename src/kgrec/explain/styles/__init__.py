"""The explanation styles of Lu et al.'s user study (ACM TOIS 41(2), 2023)."""
