"""Sentences of the kind that a guide, a tutor or a receptionist says, drawn from a small grammar of our own."""

import re

import numpy as np

GRAMMAR = {
    "sentence": "{statement}. | {statement}. | {opener}, {statement}. | {statement}, {link} {statement}. | "
    "{request}. | {opener}, {request}. | {question}? | {remark}! | {statement}, so {request}. | "
    "{remark}, {link} {statement}.",
    "statement": "{person} {did} {thing} {place} | {thing} {is} {quality} | {person} will {do} {thing} {time} | "
    "there is {a_thing} {place} | {time} {person} {did} {thing} | we have {number} {things} {place} | "
    "I can {do} {a_thing} for you | {things} are {quality} {time} | you will find {thing} {place} | "
    "{person} never {did} {a_thing} | it takes {number} minutes to {do} {thing} | I think {thing} {is} {quality}",
    "request": "please {do} {thing} | let us {do} {thing} {time} | do not {do} {thing} | look at {thing} {place} | "
    "remember to {do} {a_thing} | follow me to {thing} | wait {place} | ask {person} about {thing}",
    "question": "would you like to {do} {thing} | have you ever seen {a_thing} | why {is} {thing} so {quality} | "
    "can you {do} {number} {things} | who {did} {thing} {time} | how many {things} are {place} | shall we begin",
    "remark": "welcome back | good morning | thank you very much | what {a_thing} | that is {quality} | well done | "
    "no, not at all | yes, exactly | I am sorry | hello everyone | what a surprise | see you {time}",
    "opener": "well | now | first of all | unfortunately | by the way | in my opinion | however | of course | "
    "for example | believe it or not | as you can see | finally | to be honest | according to {person}",
    "link": "and | but | because | although | while | and then | even though",
    "person": "the captain | our engineer | a young astronomer | the librarian | your doctor | the whole committee | "
    "my colleague | somebody | the gardener | an old sailor | the manager | every visitor | the queen | a student",
    "did": "built | discovered | repaired | photographed | described | painted | lost | examined | delivered | "
    "measured | sold | recommended | designed | forgot | carried | opened | admired | collected | replaced",
    "do": "show | explain | open | check | prepare | compare | count | move | clean | visit | order | choose | "
    "investigate | return | organise | touch | demonstrate | find | imagine | borrow | translate | weigh",
    "thing": "the {noun} | the {adjective} {noun} | this {noun} | that {adjective} {noun} | your {noun} | our {noun}",
    "a_thing": "another {noun} | one {adjective} {noun} | a very {adjective} {noun} | a single {noun}",
    "things": "{noun}s | {adjective} {noun}s",
    "noun": "telescope | map | elevator | ticket | garden | engine | volcano | painting | computer | bridge | letter | "
    "umbrella | exhibition | timetable | door | violin | recipe | island | machine | photograph | window | key | "
    "experiment | restaurant | clock | dinosaur | appointment | book | magnet | river | cathedral | lamp | guitar",
    "adjective": "enormous | small | ancient | yellow | famous | delicate | new | mysterious | wooden | expensive | "
    "bright | electric | heavy | beautiful | round | original | quiet | complicated | blue | portable | strange",
    "quality": "{adjective} | really {adjective} | quite {adjective} | {adjective} and {adjective} | out of order | "
    "ready | impossible to miss | worth a visit | free of charge | important | wonderful",
    "is": "is | was | looks | seems",
    "place": "upstairs | on the left | behind the counter | in the basement | near the entrance | over there | "
    "at the end of the corridor | beside the {noun} | on the second floor | outside | across the street | right here",
    "time": "today | tomorrow morning | at noon | after lunch | in the winter | on Saturday | this evening | "
    "before the holidays | at half past {number} | once again | at the weekend",
    "number": "two | three | five | seven | eleven | twelve | fifteen | twenty | forty two | a hundred",
}


def draw_text(random: np.random.Generator, rule: str = "sentence") -> str:
    choices = GRAMMAR[rule].split(" | ")
    return re.sub(r"{(\w+)}", lambda inner: draw_text(random, inner[1]), choices[random.integers(len(choices))])
