; Options in JavaScript and TypeScript. docs/extending.md explains the captures and the settings.

[(string) (template_string)] @string

(variable_declarator name: (identifier) @constant value: (string) @value)

; An object that may be keyed by the names of options
(object . (pair value: (object))) @keyed
(object . (comment) . (pair value: (object))) @keyed

; yargs: option("jobs", {...}) and options({jobs: {...}})
; example: y.option('wicks', {default: 3, alias: 'count'}).options({dim: {}}) => --wicks=3 --count=3 --dim
(call_expression
  function: (member_expression property: (_) @_method)
  arguments: (arguments . (string) @name . (object) @site)
  (#any-of? @_method "option" "options")
  (#set! prefix "--"))

(call_expression
  function: (member_expression property: (_) @_method)
  arguments: (arguments . (object (pair key: (_) @name value: (object) @site)))
  (#any-of? @_method "option" "options")
  (#set! prefix "--"))

(call_expression
  function: (member_expression property: (_) @_method)
  arguments: (arguments . (string) . (string) @name .)
  (#eq? @_method "alias")
  (#set! prefix "--"))

; Node's parseArgs({options: {...}}), and meow's flags
; example: parseArgs({options: {dim: {type: 'boolean'}}}) => --dim
(call_expression
  function: (_) @_function
  arguments: (arguments (object (pair key: (_) @_key value: (object (pair key: (_) @name value: (object) @site)))))
  (#match? @_function "\\bparseArgs$")
  (#eq? @_key "options")
  (#set! prefix "--"))

; example: meow('', {flags: {maxGlow: {default: 2}}}) => --max-glow=2
(call_expression
  function: (identifier) @_function
  arguments: (arguments (object (pair key: (_) @_key value: (object (pair key: (_) @field value: (object) @site)))))
  (#eq? @_function "meow")
  (#eq? @_key "flags")
  (#set! prefix "--")
  (#set! case "kebab"))

; oclif: force: Flags.boolean({...})
; example: class C { static flags = {dim: Flags.boolean({default: true})} } => --dim=true
(pair
  key: (_) @name
  value: (call_expression function: (member_expression object: (identifier) @_flags property: (_) @_kind)
    arguments: (arguments (object)? @site))
  (#match? @_flags "^[Ff]lags$")
  (#match? @_kind "^(boolean|string|integer|option|custom|file|directory|url|enum)$")
  (#set! prefix "--"))

; minimist and mri: minimist(argv, {boolean: ["force"]})
; example: minimist(argv, {boolean: ['dim']}) => --dim
(call_expression
  function: (_) @_function
  arguments: (arguments (object (pair key: (_) @_key value: (array (string) @name))))
  (#match? @_function "minimist|^mri$|^yargsParser$|^parseArgs$")
  (#any-of? @_key "boolean" "string")
  (#set! prefix "--"))

; arg: {"--port": Number}
; example: const a = arg({'--wicks': Number, '-w': '--wicks'}) => --wicks
(pair key: (string) @name value: [(identifier) @_type (array (identifier) @_type)]
  (#match? @name "^.--")
  (#any-of? @_type "Boolean" "String" "Number"))

; commander and sade: option("-j, --jobs <n>", "Help", 4)
; example: p.option('-w, --wicks <n>', 'How many', 3).option('--dim') => --wicks=3 --dim
(call_expression
  function: (member_expression property: (_) @_method)
  arguments: [
    (arguments . (string) @name . (_) . [(string) (number) (true) (false)] @default .)
    (arguments . (string) @name . (_) . (_) . [(string) (number) (true) (false)] @default .)]
  (#any-of? @_method "option" "requiredOption")
  (#match? @name "--"))

; citty: defineCommand({args: {...}})
; example: defineCommand({args: {dim: {type: 'boolean'}, path: {type: 'positional'}}}) => --dim
(call_expression
  function: (identifier) @_function
  arguments: (arguments (object (pair key: (_) @_key value: (object (pair key: (_) @name value: (object) @site)))))
  (#eq? @_function "defineCommand")
  (#eq? @_key "args")
  (#not-match? @site "positional")
  (#set! prefix "--"))

; jackspeak: opt({jobs: {description: "Help"}})
; example: jack().num({"max-glow": {description: "How bright", default: 3}}) => --max-glow=3
(call_expression
  function: (member_expression property: (_) @_method)
  arguments: (arguments . (object (pair key: (_) @name value: (object (pair key: (_) @_key)) @site)) .)
  (#match? @_method "^(opt|num|flag)(List)?$")
  (#eq? @_key "description")
  (#set! prefix "--"))

; These need no query of their own: the words of words.toml are enough to recognise them.
; example: p.addOption(new Option('--wicks <n>').default(3)) => --wicks=3
; example: class C { dim = Option.Boolean('-d,--dim', false) } => --dim
