import pytest

ERRATUM = """
printed = lemma.claim("as-printed", "1 + 1 = 3")
lemma.erratum("Off by one.", printed=printed, repaired=lemma.claim("repaired", "1 + 1 = 2"))
"""
LEANING = 'lemma.claim("leaning", "y^2 >= 2", given="y >= 1", hints=[use(premise, {"x": "y"})])'


def standings(ran):
    return {lemma["id"]: lemma["status"] for lemma in ran.json["lemmas"]}


def test_users_of_a_lemma_rest_on_its_repair(check_paper):
    ran = check_paper(
        ERRATUM
        + 'Lemma("Lemma 2", uses=[lemma]).claim("c", "1 < 2")\n'
        + 'step = Lemma("Lemma 3", uses=[printed]).assumed("c", "In prose.")\n'
        + 'Lemma("Lemma 4").claim("c", "1 < 2", uses=[step])\n'
    )
    tainted = "rests on a refuted statement"
    assert list(standings(ran).values()) == ["checked", "checked", tainted, tainted]
    assert ran.claims["lemma-4/c"]["rests_on_refuted"] == ["lemma-1/as-printed"]
    assert ran.status == 0


def test_an_erratum_whose_printed_side_is_true_fails(check_paper):
    ran = check_paper(ERRATUM.replace("= 3", "< 3"))
    assert (ran.claims["as-printed"]["ok"], ran.status) == (False, 1)


def test_assumptions_are_listed_however_deep_and_for_refuted_claims_too(check_paper):
    ran = check_paper("""
        first = lemma.claim("first", "1 < 2", uses=[lemma.assumed("cited", "A theorem.")])
        lemma.claim("second", "2 < 1", uses=[first])
        lemma.claim("apart", "1 < 2")
        Lemma("Lemma 2", uses=[first]).claim("c", "1 < 2")
        Lemma("Lemma 3").assumed("c", "A theorem.")
    """)
    assert (ran.claims["second"]["assumes"], ran.claims["apart"]["assumes"]) == (
        ["lemma-1/cited"],
        [],
    )
    assert list(standings(ran).values()) == ["refuted", "checked, given assumptions", "assumed"]


@pytest.mark.parametrize(
    "premise",
    [
        'premise = lemma.claim("p", "x^2 >= 2", given="x >= 1")',
        'premise = lemma.assumed("p", "False.", "x^2 >= 2", given="x >= 1")\n'
        'lemma.erratum("Wrong.", printed=premise, repaired=lemma.claim("r", "1 < 2"))',
    ],
)
def test_a_false_premise_proves_nothing(check_paper, monkeypatch, premise):
    from proofcheck.audit import tasks
    from proofcheck.kernel.certificate import Certificate, Verdict

    decided = tasks.decided

    def trusting(statement, timeout, hints=(), constant=None):
        if not hints:
            return decided(statement, timeout)
        certificate = Certificate(statement, Verdict.PROVED, premises=(hints[0].premise,))
        return {"verdict": Verdict.PROVED, "certificate": certificate}

    monkeypatch.setattr(tasks, "decided", trusting)
    further = 'lemma.claim("further", "y^2 >= 2", given="y > 1", hints=[use(leaning)])'
    ran = check_paper(f"{premise}\nleaning = {LEANING}\n{further}")
    assert ran.verdicts["leaning"] == ran.verdicts["further"] == "unknown"
    assert "lemma-1/p is neither proved nor assumed" in ran.claims["leaning"]["reason"]


def test_a_circle_is_refused(check_paper):
    ran = check_paper('lemma.claim("c", "1 < 2", uses=[lemma])')
    assert (ran.status, "circular" in ran.err) == (2, True)


def test_only_runs_what_is_asked_for_and_what_it_rests_on(check_paper):
    source = """
        wrong = lemma.claim("i", "2 < 1")
        lemma.claim("ii", "1 < 2")
        Lemma("Lemma 1.2").claim("i", "1 < 2", uses=[wrong])
    """
    assert list(check_paper(source, "--only", "lemma-1/i").claims) == ["i"]
    assert list(check_paper(source, "--only", "Lemma 1").claims) == ["i", "ii"]
    assert check_paper(source, "--only", "lemma-1/ii").status == 0
    ran = check_paper(source, "--only", "1.2")
    assert (list(ran.claims), ran.status) == (["lemma-1.2/i"], 1)
    assert "did you mean lemma-1/ii" in check_paper(source, "--only", "lemma-1/iii").err


def test_a_paper_rests_on_another_whose_claims_run_once(tmp_path, write_paper, proofcheck_command):
    log = tmp_path / "log"
    first = write_paper(f"""
        eps = parameter("eps", 1)
        lemma.claim("c", "eps < 2", uses=[lemma.assumed("cited", "A theorem.")])
        def counted():
            print("ran", file=open({str(log)!r}, "a"), flush=True)
            yield Comparison("one", 1, "=", 1)
        lemma.experiment("e", "Counts its runs.", counted)
    """)
    second = first.with_name("second.py")
    second.write_text(
        "from proofcheck import *\nother = load_paper('paper.py')\neps = parameter('eps', 5)\n"
        "Lemma('Lemma 7').claim('c', 'eps > 2', uses=[other.lemma, other['lemma-1/e']])\n"
    )
    ran = proofcheck_command("check", first, second, "--json")
    assert ran.claims["lemma-7/c"]["assumes"] == ["paper:lemma-1/cited"]
    assert (ran.status, log.read_text()) == (0, "ran\n")
    assert proofcheck_command("check", second, "--set", "eps=7").status == 0


def test_set_changes_conditions_and_leaves_out_figures(check_paper):
    source = """
        a = parameter("a", "0.5")
        twice = define("twice", 2 * a)
        lemma.claim("condition", "twice*x < 3", given="0 <= x <= a", role="condition")
        lemma.claim("figure", "twice = 1", role="figure")
        lemma.constant("value", twice)
    """
    ran = check_paper(source, "--set", "a=1")
    assert (ran.verdicts, ran.status) == ({"condition": "proved", "value": "proved"}, 0)
    assert ran.json["constants"][0]["lower"] == "2"
    assert check_paper(source, "--set", "a=1.3").verdicts["condition"] == "refuted"
    for setting in ("b=1", "a", "a=x", "a=0,5"):
        assert check_paper(source, "--set", setting).status == 2


def test_a_lemma_that_rests_on_experiments_alone_is_not_called_checked(check_paper):
    ran = check_paper("""
        lemma.experiment("agrees", "", lambda: [Comparison("", 1, "=", 1)])
        Lemma("Lemma 2", uses=[lemma])
    """)
    assert [lemma["status"] for lemma in ran.json["lemmas"]] == ["tested", "tested"]


def test_set_gives_no_status_to_a_lemma_of_which_nothing_is_checked(check_paper):
    source = """
        eps = parameter("eps", 1)
        lemma.claim("figure", "eps = 1", role="figure")
        Lemma("Lemma 2", uses=[lemma])
        Lemma("Lemma 3").claim("c", "eps > 0")
    """
    assert [lemma["id"] for lemma in check_paper(source, "--set", "eps=2").json["lemmas"]] == [
        "lemma-3"
    ]
