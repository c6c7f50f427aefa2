import json

import pytest

SOURCE = """
lemma.constant("c", "log(2)")
lemma.big_o("o", "3*n + 1", "n", given="n >= 1")
lemma.claim("plain", "1 < 2")
"""


@pytest.fixture
def locked(write_paper, proofcheck_command):
    path = write_paper(SOURCE)
    assert proofcheck_command("check", path, "--update-constants").status == 0
    return path


def lock_of(path):
    return path.with_suffix(".proofcheck.lock")


def edit(path, section, name, value):
    content = json.loads(lock_of(path).read_text())
    content[section][name] = value
    lock_of(path).write_text(json.dumps(content))


def test_constants_must_be_locked_but_verdicts_alone_need_not(write_paper, proofcheck_command):
    path = write_paper(SOURCE)
    ran = proofcheck_command("check", path)
    assert (ran.status, "--update-constants" in ran.out, lock_of(path).exists()) == (1, True, False)
    assert proofcheck_command("check", write_paper('lemma.claim("c", "1 < 2")')).status == 0


def test_updating_twice_gives_the_same_file(locked, proofcheck_command):
    before = lock_of(locked).read_bytes()
    assert proofcheck_command("check", locked).status == 0
    proofcheck_command("check", locked, "--update-constants")
    assert lock_of(locked).read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("log(2)", "log(2 + 1e-20)", ("constant", "c", True, True)),
        ("3*n", "30*n", ("O-constant", "lemma-1/o", True, True)),
        ('claim("plain"', 'assumed("plain"', ("verdict", "lemma-1/plain", True, True)),
        ('lemma.claim("plain", "1 < 2")', "", ("verdict", "lemma-1/plain", True, False)),
        ('2")\n', '2")\nlemma.claim("new", "1 < 3")', ("verdict", "lemma-1/new", False, True)),
    ],
)
def test_a_change_fails_with_old_and_new(locked, write_paper, proofcheck_command, old, new, change):
    path = write_paper(SOURCE.replace(old, new), lock_of=locked)
    ran = proofcheck_command("check", path, "--json")
    found = [
        (c["what"], c["name"], bool(c["old"]), bool(c["new"])) for c in ran.json["lock_changes"]
    ]
    assert (ran.status, found) == (1, [change])


def test_a_better_enclosure_is_no_change(locked, proofcheck_command):
    edit(locked, "constants", "c", {"lower": "0.693147", "upper": "0.693148"})
    assert proofcheck_command("check", locked).status == 0


def test_a_locked_constant_is_proved_again_not_searched(locked, proofcheck_command):
    edit(locked, "big_o", "lemma-1/o", "1234")
    ran = proofcheck_command("check", locked, "--json")
    assert (ran.status, ran.claims["o"]["constant"]) == (0, "1234")
    ran = proofcheck_command("check", locked, "--json", "--update-constants")
    assert ran.claims["o"]["constant"] != "1234"


def test_only_never_prunes(locked, proofcheck_command):
    edit(locked, "verdicts", "lemma-9/gone", "proved")
    before = json.loads(lock_of(locked).read_text())
    for options in ((), ("--update-constants",)):
        assert proofcheck_command("check", locked, "--only", "lemma-1/plain", *options).status == 0
    assert json.loads(lock_of(locked).read_text()) == before
    proofcheck_command("check", locked, "--update-constants")
    assert "gone" not in lock_of(locked).read_text()


def test_set_bypasses_the_lock(write_paper, proofcheck_command):
    path = write_paper('a = parameter("a", 2)\nlemma.constant("c", "log(a)")')
    lock_of(path).write_text("damaged")
    assert proofcheck_command("check", path, "--set", "a=3").status == 0
    assert proofcheck_command("check", path, "--set", "a=3", "--update-constants").status == 2


def test_a_byte_order_mark_and_crlf_read_the_same(locked, proofcheck_command):
    lock_of(locked).write_bytes(
        b"\xef\xbb\xbf" + lock_of(locked).read_bytes().replace(b"\n", b"\r\n")
    )
    assert proofcheck_command("check", locked).status == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [('"version": 1', '"version": 2'), ("{", "<<<<<<<"), ('"0.69', '"0,69'), ("proved", "true")],
)
def test_a_damaged_lock_is_named_and_can_be_rewritten(locked, proofcheck_command, old, new):
    before = lock_of(locked).read_text()
    lock_of(locked).write_text(before.replace(old, new))
    ran = proofcheck_command("check", locked)
    assert (ran.status, "proofcheck.lock is damaged" in ran.err) == (2, True)
    assert proofcheck_command("check", locked, "--update-constants").status == 0
    assert lock_of(locked).read_text() == before


def test_a_full_disk_leaves_the_old_lock(locked, proofcheck_command, monkeypatch):
    def fill(path, *args, **keywords):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    before = {path: path.read_bytes() for path in locked.parent.iterdir()}
    monkeypatch.setattr(type(locked), "write_bytes", fill)
    ran = proofcheck_command("check", locked, "--update-constants")
    assert (ran.status, "No space left" in ran.err) == (2, True)
    assert {path: path.read_bytes() for path in locked.parent.iterdir()} == before
