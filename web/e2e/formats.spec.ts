/** The specimens of version 1 are never edited: links are in people's chats, and stored work is in their browsers. */
import { expect, test } from "@playwright/test";
import { linkTo, viewOf } from "../src/state/links";
import { BLANK } from "../src/state/work";
import specimens from "./specimens/1.json" with { type: "json" };

for (const { link, screen, state } of specimens.links) {
  test(`version 1: ${link}`, () => {
    expect(viewOf(link)).toMatchObject({ screen, state });
    expect(viewOf(linkTo(viewOf(link)))).toEqual(viewOf(link));
  });
}

test("what a link of version 1 leaves out keeps its meaning", () => {
  expect(BLANK).toMatchObject(specimens.blank);
});

test("any text survives a link, which holds nothing that a chat program would cut", () => {
  const text = 'a&b=c #d%20+ (*) "é🎲"\n[e].';
  const view = { screen: "odds", state: { ...BLANK.odds, roll: [text, ""], value: { [text]: text } } } as const;
  expect(viewOf(linkTo(view))).toEqual(view);
  expect(linkTo(view)).toMatch(/^#[\w/?=&%+.-]+[^.]$/);
});

for (const link of ["#odds", "#1/odd", "#1/odds?roll=2d6%2", "#1/odds?use=x.py", "#1/odds?__proto__.a=b", "#0/odds"]) {
  test(`damaged: ${link}`, () => expect(() => viewOf(link)).toThrow(/damaged/));
}
