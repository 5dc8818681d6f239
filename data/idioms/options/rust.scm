; Options in Rust. docs/extending.md explains the captures and the settings.

[(string_literal) (raw_string_literal)] @string
(mod_item name: (_) @_module (#match? @_module "^tests?$|_tests?$")) @tests
(source_file (function_item name: (_) @main (#eq? @main "main")))

(const_item name: (identifier) @constant value: (string_literal) @value)
(static_item name: (identifier) @constant value: (string_literal) @value)

; clap's builder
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

(tuple_struct_pattern type: (_) @_type (string_literal) @name
  (#match? @_type "\\bLong$")
  (#set! prefix "--"))

; arg!(-c --config <FILE> "Help")
(macro_invocation macro: (_) @_macro (token_tree) @name @site
  (#match? @_macro "\\barg$")
  (#set! pattern "^[^\"]*?--\"?([\\w-]+)")
  (#set! prefix "--"))

; Derive attributes of clap, structopt, argh, bpaf and gumdrop that give a name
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
(attribute_item
  (attribute (identifier) @_attribute arguments: (token_tree) @site)
  (#any-of? @_attribute "arg" "clap" "structopt" "argh" "bpaf")
  (#match? @site "[(,]\\s*(long|switch|option)\\s*[,)]")
  (#not-match? @site "[(,]\\s*long\\s*[=(]")
  (#set! prefix "--")
  (#set! case "kebab")) @above-field

; An option as an implementation of a trait: fn long_name(&self) -> &str { "colour" }
(function_item
  name: (_) @_function
  body: (block . [(string_literal) @name (call_expression arguments: (arguments . (string_literal) @name .))] .)
  (#match? @_function "^(name_)?(long|negated)(_name|_flag)?$")
  (#set! prefix "--"))

; The keys of a configuration file, read by serde
(struct_item
  name: (_) @_type
  body: (field_declaration_list (field_declaration name: (_) @serde-field))
  (#match? @_type "(Config|Configuration|Settings|Options)$"))
