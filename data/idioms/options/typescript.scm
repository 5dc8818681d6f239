; What TypeScript adds to javascript.scm: the types that may describe a configuration file.

[(interface_declaration) (type_alias_declaration)] @settings-type
