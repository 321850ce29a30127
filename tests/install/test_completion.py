"""Shell completion, tried in a real bash."""

import subprocess

import pytest

from webhook.cli.main import COMMANDS, main


def script(shell, capsys):
    assert main(["completion", shell]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("doc", "doctor"),
        ("break-glass --un", "--undo"),
        ("doctor -o j", "json"),
        ("uninstall --kubeconfig my-", "my-config"),
    ],
)
def test_bash_completes_commands_flags_choices_and_files(capsys, tmp_path, line, offered):
    (tmp_path / "my-config").touch()
    press_tab = f"""
        COMP_WORDS=(fluxward {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        "$(complete -p fluxward | sed 's/.*-F //; s/ .*//')"
        echo "${{COMPREPLY[*]}}"
    """
    source = script("bash", capsys) + press_tab
    result = subprocess.run(["bash"], input=source, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.stdout.split() == [offered], result.stderr


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_other_shells_get_every_command(capsys, shell):
    text = script(shell, capsys)
    assert [command for command in COMMANDS if command not in text] == []
