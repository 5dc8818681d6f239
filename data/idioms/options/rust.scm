; Options in Rust. docs/extending.md explains the captures and the settings.

[(string_literal) (raw_string_literal)] @string
(mod_item name: (_) @_module (#match? @_module "^tests?$|_tests?$")) @tests
(source_file (function_item name: (_) @main (#eq? @main "main")))

(const_item name: (identifier) @constant value: (string_literal) @value)
(static_item name: (identifier) @constant value: (string_literal) @value)

; clap's builder
; example: fn f() { Arg::new("w").long("wicks").default_value("3"); } => --wicks="3"
; example: const W: &str = "wicks";\nfn f() { Arg::new(W).long(names::W); } => --wicks
(call_expression
  function: (field_expression field: (_) @_method)
  arguments: (arguments . (_) @name .) @site
  (#any-of? @_method "long" "long_flag")
  (#set! prefix "--"))

(call_expression
  function: (field_expression value: (_) @_chain field: (_) @_method)
  arguments: (arguments . (_) @name .)
  (#any-of? @_method "alias" "visible_alias")
  (#match? @_chain "^(clap::)?Arg::")
  (#set! prefix "--"))

; bpaf's long("name"), and lexopt's Long("name")
(call_expression
  function: (identifier) @_function
  arguments: (arguments . (string_literal) @name .)
  (#eq? @_function "long")
  (#set! prefix "--"))

; example: fn f() { match a { Short('d') | Long("dim") => {} } } => --dim
(tuple_struct_pattern type: (_) @_type (string_literal) @name
  (#match? @_type "\\bLong$")
  (#set! prefix "--"))

; arg!(-c --config <FILE> "Help")
; example: fn f() { arg!(-w --wicks <N> "See --dim"); } => --wicks
(macro_invocation macro: (_) @_macro (token_tree) @name @site
  (#match? @_macro "\\barg$")
  (#set! pattern "^[^\"]*?--\"?([\\w-]+)")
  (#set! prefix "--"))

; Derive attributes of clap, structopt, argh, bpaf and gumdrop that give a name
; example: struct A { #[clap(long = "dim", env = "LAMP_DIM")] d: bool } => --dim LAMP_DIM
(attribute
  (identifier) @_attribute
  arguments: (token_tree (identifier) @_key . [(string_literal) @name (token_tree . (string_literal) @name)]) @site
  (#any-of? @_attribute "arg" "clap" "structopt" "argh" "bpaf" "options")
  (#eq? @_key "long")
  (#set! prefix "--"))

(attribute
  (identifier) @_attribute
  arguments: (token_tree (identifier) @_key . [(string_literal) @name (token_tree (string_literal) @name)]) @_all
  (#any-of? @_attribute "arg" "clap" "structopt")
  (#match? @_key "^(visible_)?alias(es)?$")
  (#match? @_all "\\blong\\b")
  (#set! prefix "--"))

(attribute
  (identifier) @_attribute
  arguments: (token_tree (identifier) @_key . (string_literal) @name)
  (#any-of? @_attribute "arg" "clap" "structopt")
  (#eq? @_key "env"))

; Those that take the name of the field below them
; example: struct A { #[arg(short, long, default_value_t = 4)]\n/// x\nmax_glow: u8, b: u8 } => --max-glow=4
; example: struct A { #[argh(switch)] dry_run: bool, #[argh(positional)] p: u8 } => --dry-run
(attribute_item
  (attribute (identifier) @_attribute arguments: (token_tree) @site)
  (#any-of? @_attribute "arg" "clap" "structopt" "argh" "bpaf")
  (#match? @site "[(,]\\s*(long|switch|option)\\s*[,)]")
  (#not-match? @site "[(,]\\s*long\\s*[=(]")
  (#set! prefix "--")
  (#set! case "kebab")) @above-field

; An option as an implementation of a trait: fn long_name(&self) -> &str { "colour" }
; example: impl Flag for Dim { fn name_long(&self) -> &str { "dim" } } => --dim
(function_item
  name: (_) @_function
  body: (block . [(string_literal) @name (call_expression arguments: (arguments . (string_literal) @name .))] .)
  (#match? @_function "^(name_)?(long|negated)(_name|_flag)?$")
  (#set! prefix "--"))

; The keys of a configuration file, read by serde
; example: #[derive(Deserialize)]\n#[serde(rename_all = "kebab-case")]\nstruct Config { oil_level: u8, #[serde(skip)] seen: u8 } => oil-level
(struct_item
  name: (_) @_type
  body: (field_declaration_list (field_declaration name: (_) @serde-field))
  (#match? @_type "(Config|Configuration|Settings|Options)$"))

; These need no query of their own: the words of words.toml are enough to recognise them.
; example: fn f() { o.optflag("d", "dim", "Dim it"); } => --dim
; example: fn f() { args.opt_value_from_str("--wicks"); } => --wicks
