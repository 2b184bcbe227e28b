"""Writes one game as each tool would log it, and prints how many d20s it has: python -m web.e2e.support.logs FOLDER"""

import json
import sys
from pathlib import Path

from openpyxl import Workbook

from tests.verify import play

folder, game = Path(sys.argv[1]), play.game(120)
for name, written in play.FORMATS.items():
    (folder / name).mkdir(parents=True)
    (folder / name / "log").write_text(written(game), encoding="utf-8")

book = Workbook()
book.active.append(["Player", "Formula", "Dice", "Total"])
for throw in game:
    book.active.append([throw.player, throw.formula, f"{tuple(throw.faces)}{throw.plus}", throw.total])
(folder / "a workbook").mkdir()
book.save(folder / "a workbook" / "log.xlsx")

(folder / "Foundry's database").mkdir()
(folder / "Foundry's database" / "CURRENT").touch()
messages = [json.dumps(message).encode() for message in play.foundry_messages(game, play.rolls_of)]
(folder / "Foundry's database" / "000005.ldb").write_bytes(play.leveldb_table(messages))

print(sum(len(throw.faces) for throw in game if throw.sides == 20))
