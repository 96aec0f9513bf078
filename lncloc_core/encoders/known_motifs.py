"""A short table of published consensus elements, each with the work that describes it."""

from lncloc_core.encoders.pwm import Motif

KNOWN_MOTIFS = [
    Motif.from_consensus(name, consensus, description)
    for name, consensus, description in (
        ("BORG-pentamer", "AGCCC", "Nuclear retention (Zhang et al. 2014, Mol Cell Biol)"),
        (
            "SIRLOIN-core",
            "RCCUCCC",
            "HNRNPK site of the Alu-derived nuclear element (Lubelsky and Ulitsky 2018, Nature)",
        ),
        ("U1-site", "CAGGURAGU", "U1 snRNP, chromatin retention (Yin et al. 2020, Nature)"),
        ("AU-rich", "UAUUUAU", "AU-rich decay element (Zubiaga et al. 1995, Mol Cell Biol)"),
        ("Pumilio", "UGUANAUA", "PUM1 and PUM2, repeated in NORAD (Lee et al. 2016, Cell)"),
        ("polyA-signal", "AWUAAA", "Cleavage and polyadenylation (Beaudoing et al. 2000, Genome Res)"),
        ("m6A-site", "GGACU", "Commonest N6-methyladenosine context (Dominissini et al. 2012, Nature)"),
        ("U-tract", "UUUUUUU", "HNRNPC (Konig et al. 2010, Nat Struct Mol Biol)"),
        ("CA-repeat", "CACACACA", "HNRNPL (Hui et al. 2003, Nat Struct Biol)"),
        ("UG-repeat", "UGUGUGUG", "TDP-43 (Buratti and Baralle 2001, J Biol Chem)"),
        ("CU-tract", "UCUUCU", "PTBP1 (Perez et al. 1997, RNA)"),
        ("GAA-enhancer", "GAAGAA", "Purine-rich splicing enhancer (Tacke and Manley 1995, EMBO J)"),
        ("hnRNPA1-site", "UAGGGW", "HNRNPA1 (Burd and Dreyfuss 1994, EMBO J)"),
        ("RBFOX-site", "UGCAUG", "RBFOX proteins (Jin et al. 2003, EMBO J)"),
        ("QKI-site", "ACUAAY", "Quaking (Galarneau and Richard 2005, Nat Struct Mol Biol)"),
        ("EXOmotif", "GGAG", "HNRNPA2B1, sorting into exosomes (Villarroya-Beltri et al. 2013, Nat Commun)"),
    )
]
