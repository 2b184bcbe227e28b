"""One made-up game, written out as each tool would log it."""

import base64
import html
import json
import random
import struct
from typing import NamedTuple
from urllib.parse import quote

import cramjam


class Throw(NamedTuple):
    player: str
    sides: int
    faces: list[int]
    keeps_one: bool
    bonus: int

    @property
    def dice(self):
        return f"{len(self.faces)}d{self.sides}" + "kh1" * self.keeps_one

    @property
    def plus(self):
        return f" {'-' if self.bonus < 0 else '+'} {abs(self.bonus)}" if self.bonus else ""

    @property
    def formula(self):
        return self.dice + self.plus

    @property
    def kept(self):
        return [not self.keeps_one or i == self.faces.index(max(self.faces)) for i in range(len(self.faces))]

    @property
    def shown(self):
        return zip(self.faces, self.kept, strict=True)

    @property
    def subtotal(self):
        return sum(face for face, kept in self.shown if kept)

    @property
    def total(self):
        return self.subtotal + self.bonus


def game(rolls=400, seed=1):
    rng, throws = random.Random(seed), []
    for _ in range(rolls):
        number, sides, keeps_one = rng.choice([(1, 20, False), (2, 20, True), (2, 6, False), (3, 6, False)])
        faces = [rng.randint(1, sides) for _ in range(number)]
        throws.append(Throw(rng.choice(["Ash", "Björk"]), sides, faces, keeps_one, rng.choice([0, 0, 3, -1])))
    return throws


def with_chat(throws, roll, chat):
    return [text for i, throw in enumerate(throws) for text in [roll(i, throw), *[chat(i)] * (i % 7 == 0)]]


def foundry_roll(t):
    results = [{"result": face, "active": kept, **({} if kept else {"discarded": True})} for face, kept in t.shown]
    die = {"class": "Die", "number": len(t.faces), "faces": t.sides, "modifiers": ["kh1"] * t.keeps_one}
    terms = [die | {"results": results}, {"class": "NumericTerm", "number": t.bonus}]
    return {"class": "Roll", "dice": [], "formula": t.formula, "terms": terms, "total": t.total}


def old_foundry_roll(t):
    rolls = [{"roll": face, **({} if kept else {"discarded": True})} for face, kept in t.shown]
    dice = [{"class": "Die", "faces": t.sides, "rolls": rolls, "formula": t.dice}]
    return {"class": "Roll", "formula": t.formula, "dice": dice, "parts": ["_d0"], "total": t.total}


def foundry_messages(throws, holding):
    def message(i, t):
        return {"_id": f"id{i}", "speaker": {"actor": None, "alias": t.player}, "content": "6", **holding(t)}

    return with_chat(
        throws, message, lambda i: {"_id": f"chat{i}", "speaker": {"alias": "GM"}, "content": "2d6 (6, 6)"}
    )


def rolls_of(t):
    return {"rolls": [json.dumps(foundry_roll(t))]}


def foundry_db(throws, holding=rolls_of):
    """With some messages written again, as after an edit, and one deleted."""
    messages = foundry_messages(throws, holding)
    return "\n".join(map(json.dumps, [*messages, *messages[:9], {"$$deleted": True, "_id": "id0"}])) + "\n"


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def table_block(values):
    entries = b"".join(varint(0) + varint(3) + varint(len(value)) + b"key" + value for value in values)
    return entries + struct.pack("<II", 0, 1)


def leveldb_table(messages):
    """Compressed, as Foundry writes it."""
    data = bytes(cramjam.snappy.compress_raw(table_block(messages)))
    index = table_block([varint(0) + varint(len(data))])
    footer = (b"\0\0" + varint(len(data) + 5) + varint(len(index))).ljust(40, b"\0")
    return data + b"\1sums" + index + b"\0sums" + footer + struct.pack("<Q", 0xDB4775248B80FB57)


def foundry_export(throws):
    def roll(i, t):
        return f"[1/2/2026, 9:{i % 60:02}:07 PM] {t.player}\n{t.total}\n{t.formula} = {t.subtotal}{t.plus} = {t.total}"

    return f"\n{'-' * 27}\n".join(
        with_chat(throws, roll, lambda i: "[1/2/2026, 9:00:00 PM] GM\nroll 2d6, it's 7 = bad")
    )


def roll20_pasted(throws, joint="\n"):
    def roll(i, t):
        name = f"{t.player}:" if i % 7 < 2 or t.player != throws[i - 1].player else ""
        faces = f"{joint}+{joint}".join(map(str, t.faces))
        return joint.join([f"{name}rolling {t.formula}", "(", faces, ")" + t.plus.replace(" ", ""), f"={t.total}"])

    return "\n".join(with_chat(throws, roll, lambda i: "Mo K. (GM):rolling with advantage\n12\nStealth (2)"))


def roll20_data(throws):
    def roll(i, t):
        results = [{"v": face, **({} if kept else {"d": True})} for face, kept in t.shown]
        mods = {"keep": {"end": "h", "count": 1}} if t.keeps_one else {}
        dice = {"type": "R", "dice": len(t.faces), "sides": t.sides, "mods": mods, "results": results}
        value = {"type": "V", "rolls": [dice, {"type": "M", "expr": t.plus}], "total": t.total}
        if i % 2:
            return {"who": t.player, "content": "$[[0]]", "inlinerolls": [{"expression": t.formula, "results": value}]}
        return {"who": t.player, "type": "rollresult", "origRoll": t.formula, "content": json.dumps(value)}

    messages = [{f"-m{i}": roll(i, t) for i, t in enumerate(throws)}, {"-chat": {"who": "GM", "content": "{hi"}}]
    return f'<script>var msgdata = "{base64.b64encode(json.dumps(messages).encode()).decode()}";</script>'


def roll20_drawn(throws):
    def roll(i, t):
        opening = f'<div class="message rollresult" data-messageid="-m{i}"><span class="by">{t.player}:</span>'
        if i % 2:
            faces = "+".join(f'<span class="basicdiceroll">{face}</span>' for face in t.faces)
            tip = f"Rolling {t.formula} = ({faces}){t.plus}".replace('"', "&quot;")
            return f'{opening}<span class="inlinerollresult" title="{tip}">{t.total}</span></div>'
        faces = "+".join(f'<div class="diceroll d{t.sides}"><div class="didroll">{x}</div></div>' for x in t.faces)
        return (
            f'{opening}<div class="formula">rolling {t.formula}</div><div class="formula formattedformula">({faces})'
            f'{t.plus}</div><strong>=</strong><div class="rolled">{t.total}</div></div>'
        )

    return "".join(with_chat(throws, roll, lambda i: f'<div class="message general" data-messageid="-c{i}">hi</div>'))


def avrae(t):
    bold = [(f"**{face}**" if face in (1, t.sides) else str(face), kept) for face, kept in t.shown]
    return f"{t.dice} ({', '.join(text if kept else f'~~{text}~~' for text, kept in bold)}){t.plus}"


def lines(throws, roll, chat, heading=""):
    return heading + "\n".join(with_chat(throws, lambda i, t: roll(t), lambda i: chat)) + "\n"


def breakdown(t):
    return (str(tuple(t.faces)) if t.keeps_one else " + ".join(map(str, t.faces))) + t.plus


def rows(throws):
    return [{"sender": t.player, "shown": breakdown(t), "sum": t.total, "kind": t.formula} for t in throws]


FORMATS = {
    "Foundry 10": foundry_db,
    "Foundry 0.8": lambda g: foundry_db(g, lambda t: {"roll": json.dumps(foundry_roll(t))}),
    "Foundry 0.6": lambda g: foundry_db(g, lambda t: {"roll": json.dumps(old_foundry_roll(t))}),
    "Foundry inline": lambda g: foundry_db(
        g, lambda t: {"content": f'<a data-roll="{quote(json.dumps(foundry_roll(t)))}">1</a>'}
    ),
    "Foundry flags": lambda g: foundry_db(g, lambda t: {"flags": {"a": foundry_roll(t), "copy": foundry_roll(t)}}),
    "Foundry as a list": lambda g: json.dumps(foundry_messages(g, lambda t: {"rolls": [foundry_roll(t)]}), indent=1),
    "Roll20 pasted": roll20_pasted,
    "Roll20 pasted, with blank lines": lambda g: roll20_pasted(g, "\n\n"),
    "Roll20 pasted, a roll to a line": lambda g: roll20_pasted(g, ""),
    "Roll20 data": lambda g: f"<html>{roll20_data(g)}</html>",
    "Roll20 drawn": lambda g: f'<html><div id="textchat">{roll20_drawn(g)}</div></html>',
    "Roll20 both": lambda g: f"<html>{roll20_drawn(g)}{roll20_data(g)}</html>",
    "Avrae": lambda g: lines(
        g, lambda t: f"@{t.player} :game_die:\n**Result**: {avrae(t)}\n**Total**: {t.total}", "GM: it has 7 (2d6) hp"
    ),
    "Avrae, unquoted": lambda g: lines(g, lambda t: f"9000000297, {t.player}, {avrae(t)}", "9000000298, GM, hi, all"),
    "Avrae, in Discord's CSV": lambda g: lines(
        g,
        lambda t: f'"12","{t.player}","**Result**: {avrae(t)}\n**Total**: {t.total}"',
        '"13","GM","5"',
        "ID,Author,Content\n",
    ),
    "Avrae, in Discord's JSON": lambda g: json.dumps(
        {"messages": [{"author": {"name": t.player}, "embeds": [{"value": f"{avrae(t)} = `{t.total}`"}]} for t in g]}
    ),
    "Avrae, as HTML": lambda g: lines(
        g, lambda t: f"{t.player}: " + html.escape(avrae(t)).replace("**20**", "<strong>20</strong>"), "hello"
    ),
    "rpg-dice-roller": lambda g: lines(
        g,
        lambda t: (
            f"<{t.player}> {t.formula}: [{', '.join(str(x) + 'd' * (not k) for x, k in t.shown)}]{t.plus} = {t.total}"
        ),
        "<GM> roll 1d20 [please]",
    ),
    "Dice Maiden": lambda g: lines(
        g,
        lambda t: (
            f"{t.player} Request: `[{t.formula.replace('kh', ' k')}]` "
            f"Roll: `{sorted(t.faces)[::-1]}` Result: `{t.total}`"
        ),
        "well done",
    ),
    "JSON rows": lambda g: "\n".join(map(json.dumps, rows(g))),
    "rows in a script": lambda g: f"const week = {json.dumps(rows(g), indent=2)};",
    "a table": lambda g: lines(
        g,
        lambda t: f"{t.player};{t.formula};{tuple(t.faces)}{t.plus};{t.total}",
        "GM;;;",
        "Player;Formula;Dice;Total\n",
    ),
}
