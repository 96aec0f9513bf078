"""What the papers report."""

# Figures from the papers, not measured here: (predictor, on what, figures).
PUBLISHED: dict[str, list[tuple[str, str, dict[str, float]]]] = {
    "nucleus-cytoplasm": [
        ("RNAlight", "its cross-validation, not grouped", {"auroc": 0.747}),
        ("RNAlight", "the 380 test rows", {"auroc": 0.783, "accuracy": 0.724}),
        ("iLoc-lncRNA", "the 380 test rows", {"auroc": 0.567, "accuracy": 0.545}),
        ("lncLocator", "the 380 test rows", {"auroc": 0.527, "accuracy": 0.495}),
        ("DeepLncRNA", "its own, different data", {"auroc": 0.787, "accuracy": 0.724}),
    ],
    "five-compartments": [
        ("LncLSTA", "cross-validation on its 842 rows", {"auroc": 0.745, "accuracy": 0.576, "macro_f1": 0.455}),
        ("LncLSTA", "the 244 test rows", {"accuracy": 0.463, "macro_f1": 0.397}),
        ("DeepLncLoc", "the 244 test rows", {"accuracy": 0.377, "macro_f1": 0.345}),
        ("lncLocator", "the 244 test rows", {"accuracy": 0.361, "macro_f1": 0.297}),
        ("LncLSTA", "the 244 test rows, four classes", {"accuracy": 0.500, "macro_f1": 0.463}),
        ("iLoc-lncRNA", "the 244 test rows, four classes", {"accuracy": 0.483, "macro_f1": 0.412}),
    ],
    "mrna": [("LncLSTA", "the nucleus label only", {"mcc": 0.366})],
}
