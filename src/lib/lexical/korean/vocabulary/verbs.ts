/** Native verbs and adjectives. Those made of a noun and 하다 are listed as the noun. */
export const VERBS = `
고치다: fix, repair; 만들다: create, make, build, generate; 바꾸다: change, convert, replace, switch; 바뀌다: change
지우다: delete, remove, erase, clear; 없애다: remove, delete; 빼다: remove, extract, subtract; 넣다: add, insert, put
더하다: add; 붙이다: attach, append, add, paste; 붙여넣다: paste; 덧붙이다: append; 덮어쓰다: overwrite, override
찾다/찾아보다/찾아내다: find, search, lookup; 뒤지다: search; 알아보다/알아내다: find, research; 살피다/살펴보다/훑다: look, inspect, review
읽다/읽어오다/읽어들이다: read, load; 쓰다: write; 적다: write; 짜다: write, plan; 그리다: draw, plot, render
보다: look, view; 보이다/보여주다: show, display, list, get; 알리다: tell, notify; 알려주다: tell, show, get; 말하다: tell, speak, say
열다/열리다: open; 닫다/닫히다: close; 켜다/켜지다: enable, turn on, start; 끄다/꺼지다: disable, turn off, stop; 멈추다: stop, hang, pause, freeze
돌리다: run, rotate; 돌다/돌아가다: run; 띄우다: start, launch, run, show; 뜨다: show, appear; 깔다: install
올리다: upload, push, post, raise, bump, turn up; 내리다: lower, stop, turn down; 내려받다: download; 받다/받아오다: get, receive, fetch, download
보내다: send; 가져오다: get, fetch, import, retrieve; 불러오다: load, import, fetch; 내보내다: export; 부르다: call, invoke
옮기다: move, migrate, port; 합치다: merge, combine, join, squash; 묶다: group, bundle, batch; 모으다: collect, gather, aggregate
나누다: split, divide; 쪼개다: split, chunk; 자르다/잘라내다: cut, crop, trim, truncate; 잘리다: truncate
뽑다/뽑아내다/꺼내다: extract; 긁다/긁어오다: scrape, crawl; 고르다: choose, select, pick; 거르다/걸러내다: filter
줄이다: reduce, shrink, shorten, compress; 늘리다: increase, extend, scale; 늘다/늘어나다: grow, increase; 줄어들다: decrease
높이다: increase, improve; 낮추다: lower, reduce; 키우다: enlarge, increase; 맞추다: match, align, fit; 채우다: fill
비우다: clear, empty, flush; 세다: count; 재다: measure; 매기다: rank, rate; 곱하다: multiply; 구하다: calculate, find
되돌리다: revert, undo, rollback; 돌려주다: return; 넘기다: pass; 넘다/넘치다: exceed, overflow; 건너뛰다: skip
막다: block, prevent; 막히다: block; 숨기다/감추다: hide; 가리다: mask, redact, hide; 잠그다: lock; 풀다: solve, unpack, unlock
기다리다: wait; 끝나다/끝내다/마치다: finish, end, complete; 끊다/끊기다/끊어지다: disconnect, drop; 잇다: connect, join
누르다: click, press; 찍다: take, capture, print; 남기다: leave, write, record; 담다/담기다: contain, store; 쌓다/쌓이다: stack, accumulate
던지다: throw, raise; 잡다: catch, fix, schedule; 감싸다: wrap; 따르다/따라가다: follow; 다루다: handle; 거치다: pass; 펼치다: expand, flatten
섞다: shuffle, mix; 뒤집다: reverse, flip, invert; 겹치다: overlap; 다듬다: polish, refine, edit; 꾸미다: style, decorate
죽다/뻗다/터지다/튕기다: crash; 죽이다: kill; 깨지다/망가지다: broken, fail, corrupt; 틀리다: wrong; 빠지다: missing
새다: leak; 걸리다: take; 사라지다/없어지다: disappear, missing; 나오다: show, output; 생기다: occur; 들어오다: incoming; 들어가다: enter, go
느리다: slow, performance; 빠르다: fast, speed; 무겁다: heavy; 가볍다: light; 크다: large, big; 작다: small; 길다: long; 짧다: short
높다: high; 낮다: low; 좋다: good, best; 나쁘다: bad; 쉽다: easy; 어렵다: hard, difficult; 새롭다: new; 낡다/오래되다: old, outdated, stale
예쁘다/이쁘다/멋지다/아름답다: beautiful, pretty, polished; 가깝다: near, nearby; 싸다: cheap; 비싸다: expensive; 어둡다: dark; 밝다: light, bright
많다: many; 다르다: different; 맞다: correct; 비슷하다: similar; 똑같다: identical; 재미있다/재밌다: fun; 맛있다: delicious
묻다/물어보다: ask; 듣다: listen; 배우다: learn; 가르치다: teach; 외우다: memorize; 사다: buy; 팔다: sell; 빌리다: rent, borrow
먹다: eat; 놀다: play; 묵다/머물다: stay; 짓다: build, name; 세우다: plan, set up; 지켜보다: watch, monitor; 버리다: discard, drop`;
