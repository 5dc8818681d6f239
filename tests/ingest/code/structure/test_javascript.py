"""Imports, calls and public names in JavaScript and TypeScript."""

import json

import pytest

from commitkg.ingest.code.structure.outline import Parameter, Passing
from structures import Structure


def package(name, **fields):
    return json.dumps({"name": name, **fields})


@pytest.mark.parametrize(
    "code, target",
    [
        ("import { a } from './wick'", "wick.ts"),
        ("import type { A } from './wick.js'", "wick.ts"),
        ("export * from './oil'", "oil/index.js"),
        ("export type * from './shape'", "shape.d.ts"),
        ("const a = require('./oil/')", "oil/index.js"),
        ("import a = require('./wick')", "wick.ts"),
        ("async function f() { await import(`./glass.mjs`) }", "glass.mts"),
        ("let a: typeof import('./wick')", "wick.ts"),
        ("// import './wick'\nconst a = \"require('./wick')\"; import(`./${a}`)", None),
        ("import 'wick'", None),
    ],
)
def test_each_way_to_import(code, target):
    others = dict.fromkeys(["wick.ts", "oil/index.js", "shape.d.ts", "glass.mts"], "")
    assert Structure({"main.ts": code, **others}).imports == (
        {("main.ts", target)} if target else set()
    )


def test_configurations_and_packages_lead_back_to_source():
    exports = {".": {"import": "./dist/esm/index.js"}, "./fuel/*": "./dist/fuel/*.js"}
    found = Structure(
        {
            "tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["app/src/*"],}} // c\n}',
            "app/tsconfig.json": '{"extends": "../tsconfig.base"}',
            "app/package.json": package("app", imports={"#log": "./src/log.js"}),
            "app/src/main.ts": """
                import '@/view'; import '#log'; import '@shop/lamp'; import '@shop/lamp/fuel/oil'
                import 'match'; import 'stub'
            """,
            "app/src/view.tsx": "",
            "app/src/log.ts": "",
            "lamp/package.json": package("@shop/lamp", exports=exports),
            "lamp/src/index.ts": "",
            "lamp/src/fuel/oil.ts": "",
            "tests/fixtures/stub/package.json": package("stub"),
            "tests/fixtures/stub/index.js": "",
            "other:package.json": package("match", main="dist/match.cjs.js"),
            "other:src/index.js": "",
        }
    )
    assert {target for _, target in found.imports} == {
        "app/src/view.tsx", "app/src/log.ts", "lamp/src/index.ts", "lamp/src/fuel/oil.ts",
        "src/index.js",
    }  # fmt: skip


def test_calls_follow_imports_and_types():
    found = Structure(
        {
            "lamp.ts": """
                export class Base { dim() {} }
                export class Lamp extends Base {
                  constructor(private wick: Wick) { super() }
                  light = () => this.wick.trim()
                }
                export interface Wick { trim: () => void }
                export const make = async (): Promise<Lamp | null> => null
                export default function clean() {}
                export function tools() { const kit = { polish() {} }; return kit }
            """,
            "decoy.ts": "export function make() {}; export class Torch { light() {}; dim() {} }",
            "all.ts": "export * from './lamp'; export { default as wipe } from './lamp'",
            "main.tsx": """
                import { make as build, wipe, Lamp } from './all'
                import * as all from './all'
                import './decoy'
                async function one() { (await build())?.light(); wipe() }
                function two(lamps: Lamp[]) { lamps.forEach(lamp => lamp.dim()) }
                function three(build, other) { build(); make(); other.dim() }
                function four() { const { polish } = all.tools(); polish(); new Lamp() }
                const View = memo(() => <div />)
                const Page = () => <View />
            """,
        }
    )
    assert found.callees("main.one") == {"lamp.make", "lamp.Lamp.light", "lamp.clean"}
    assert found.callees("main.two") == {"lamp.Base.dim"}
    assert found.callees("main.four") == {
        "lamp.tools", "lamp.tools.kit.polish", "lamp.Lamp.constructor",
    }  # fmt: skip
    assert found.callees("main.Page") == {"main.View"}
    assert found.callees("lamp.Lamp.light") == {"lamp.Wick.trim"}
    assert not found.callees("main.three") & {"lamp.make", "decoy.make", "lamp.Base.dim"}


def test_commonjs_prototypes_and_object_literals():
    found = Structure(
        {
            "lamp.js": """
                module.exports = Lamp
                function Lamp() { this.reset() }
                Lamp.prototype.reset = function () {}
                Lamp.prototype.open = function () { var self = this; self.reset() }
            """,
            "oil.js": """
                const fill = require('./can').fill
                exports.fill = function () { fill() }
            """,
            "can.js": "function fill() {}; module.exports = { fill, drain() { this.fill() } }",
            "main.js": """
                const Lamp = require('./lamp'), { drain } = require('./can')
                function run() { new Lamp().open(); require('./oil').fill.call(null); drain() }
            """,
        }
    )
    assert found.callees("main.run") == {
        "lamp.Lamp", "lamp.Lamp.open", "oil.fill", "can.drain",
    }  # fmt: skip
    assert found.callees("lamp.Lamp") == found.callees("lamp.Lamp.open") == {"lamp.Lamp.reset"}
    assert found.callees("oil.fill") == found.callees("can.drain") == {"can.fill"}


def test_public_is_what_entry_points_export():
    exports = {".": "./dist/index.js", "./types/*": "./types/*", "./types/own/*": None}
    found = Structure(
        {
            "package.json": package("lamp", exports=exports),
            "src/index.ts": "export { Lamp, light as ignite } from './lamp'; export * from './oil'",
            "src/lamp.ts": """
                export class Lamp {
                  private a() {}; #b() {}; _c() {}; dim() {}
                  /** @internal */
                  reset() {}
                }
                export function light() { function inner() {} }
                export function forTests() {}
            """,
            "src/oil.ts": "export const level = 1; export default 2; const own = 3",
            "types/hot.d.ts": "export declare function accept(): void",
            "types/own/cold.d.ts": "export declare function refuse(): void",
            "site/package.json": package("site", private=True),
            "site/index.js": "export function serve() {}",
            "playground/worker/package.json": package("worker"),
            "playground/worker/index.js": "export function start() {}",
        }
    )
    assert found.public == {
        "lamp.Lamp", "lamp.Lamp.dim", "lamp.ignite", "lamp.level", "lamp/types/hot.accept",
    }  # fmt: skip


def test_a_signature_has_parts():
    code = "export const light = async (a: Wick, b?: number, c = 1, ...d: Oil[]): Flame => {}"
    light = Structure({"lamp.ts": code}).symbols["lamp.light"].declaration
    assert light.signature == "light = async (a: Wick, b?: number, c = 1, ...d: Oil[]): Flame"
    assert (light.returns, light.modifiers) == ("Flame", ("async",))
    assert light.parameters == (
        Parameter("a", "Wick"),
        Parameter("b", "number", "undefined"),
        Parameter("c", "", "1"),
        Parameter("d", "Oil[]", "", Passing.REST),
    )


def test_cycles_and_odd_manifests_do_no_harm():
    found = Structure(
        {
            "package.json": '{"name": "a", "main": 3, "exports": [null], "imports": "x"}',
            "tsconfig.json": '{"extends": "./tsconfig.json", "compilerOptions": {"paths": 1}}',
            "index.js": "export * from './b'; export const x = y, y = x; x(); import 'z'",
            "b.js": "export * from '.'; module.exports = require('./b'); export function f() {}",
        }
    )
    assert "a.f" in found.public


def test_a_callback_takes_the_types_that_its_place_asks_for():
    found = Structure(
        {
            "lamp.ts": """
                export class Lamp { get() {} }
                export type Handler = (name: string, lamp: Lamp) => void
                export interface Hooks { lit: Handler; rooms: Record<string, Lamp> }
                export function on(event: string, ...handlers: Handler[]) {}
            """,
            "main.ts": """
                import { on, type Handler, type Hooks } from './lamp'
                function one() { on('lit', () => {}, (name, lamp) => lamp.get()) }
                const two: Handler = (name, lamp) => lamp.get()
                const hooks: Hooks = { lit(name, lamp) { lamp.get() } }
                function four(hooks: Hooks, run: Handler) { hooks.rooms.hall.get(); run() }
                const five: Handler = (name) => name.get()
            """,
        }
    )
    assert found.calls == {
        ("main.one", "lamp.on"),
        *((f"main.{name}", "lamp.Lamp.get") for name in ("one", "two", "hooks.lit", "four")),
    }


def test_a_declared_namespace_exports_what_its_file_imports():
    found = Structure(
        {
            "package.json": package("lamp", types="lamp.d.ts"),
            "lamp.d.ts": """
                import { Wick, Oil } from './parts'
                declare namespace lamp { export type { Wick } }
                declare function lamp(oil: Oil): Wick
                export = lamp
            """,
            "parts.d.ts": "export interface Wick { trim(): void }; export interface Oil {}",
        }
    )
    assert found.public == {"lamp", "lamp.Wick", "lamp.Wick.trim"}


def test_a_function_expression_keeps_its_own_name_to_itself():
    found = Structure(
        {
            "oil.js": "export function fill() {}; export function oil() {}",
            "main.js": """
                import { fill, oil } from './oil'
                export default ready && function fill() { oil() }
                function run() { fill() }
            """,
        }
    )
    assert found.calls == {("main.fill", "oil"), ("main.run", "oil.fill")}
