"""What is known of Java's standard library, so that types can be followed through it."""

__all__ = [
    "COMMON_METHODS", "CONTAINERS", "ITEM_CALLBACKS", "ITEM_METHODS", "PAIR_CALLBACKS",
    "RETURN_THEIR_ARGUMENT", "SAME_METHODS", "UNTYPED_METHODS",
]  # fmt: skip

# Generic types that hold or give their last type argument.
CONTAINERS = frozenset({
    "Iterable", "Iterator", "ListIterator", "Enumeration", "Collection", "Stream", "Optional",
    "List", "ArrayList", "LinkedList", "CopyOnWriteArrayList", "Vector", "Stack",
    "Set", "HashSet", "LinkedHashSet", "TreeSet", "SortedSet", "NavigableSet", "EnumSet",
    "Queue", "Deque", "ArrayDeque", "PriorityQueue", "BlockingQueue", "LinkedBlockingQueue",
    "ConcurrentLinkedQueue", "Map", "HashMap", "LinkedHashMap", "TreeMap", "SortedMap",
    "NavigableMap", "EnumMap", "IdentityHashMap", "WeakHashMap", "ConcurrentMap",
    "ConcurrentHashMap", "ConcurrentNavigableMap", "Entry", "Future", "CompletableFuture",
    "CompletionStage", "Supplier", "Callable", "Function", "BiFunction", "AtomicReference",
    "ThreadLocal", "WeakReference", "SoftReference",
})  # fmt: skip

# Methods of containers that return an item, and those that return a container of the same items.
ITEM_METHODS = frozenset({
    "get", "getOrDefault", "getFirst", "getLast", "getValue", "first", "last", "next", "previous",
    "nextElement", "peek", "peekFirst", "peekLast", "poll", "pollFirst", "pollLast", "pop", "take",
    "remove", "removeFirst", "removeLast", "put", "putIfAbsent", "compute", "computeIfAbsent",
    "orElse", "orElseGet", "orElseThrow", "join", "apply", "call", "getAndSet",
})  # fmt: skip
SAME_METHODS = frozenset({
    "iterator", "listIterator", "descendingIterator", "stream", "parallelStream", "values",
    "subList", "filter", "sorted", "distinct", "limit", "skip", "findFirst", "findAny", "min",
    "max", "toList", "firstEntry", "lastEntry", "floorEntry", "ceilingEntry", "clone",
})  # fmt: skip

# Methods whose result may be one of the project's types, though nothing here says which.
UNTYPED_METHODS = frozenset({
    "map", "flatMap", "collect", "getKey", "keySet", "of", "ofNullable", "asList", "singleton",
    "singletonList", "thenApply", "thenCompose", "cast", "newInstance", "getArgument",
})  # fmt: skip

# Methods of containers that give a lambda an item, as its only parameter or as its second.
ITEM_CALLBACKS = frozenset({
    "forEach", "forEachRemaining", "map", "flatMap", "filter", "anyMatch", "allMatch", "noneMatch",
    "mapToInt", "mapToLong", "mapToDouble", "removeIf", "ifPresent", "ifPresentOrElse",
    "thenApply", "thenAccept", "thenCompose",
})  # fmt: skip
PAIR_CALLBACKS = frozenset({"forEach", "compute", "computeIfPresent"})

# Null checks, and Mockito's.
RETURN_THEIR_ARGUMENT = frozenset({"requireNonNull", "checkNotNull", "spy", "verify", "when"})

COMMON_METHODS = ITEM_METHODS | SAME_METHODS | UNTYPED_METHODS | ITEM_CALLBACKS | {
    "toString", "equals", "hashCode", "compareTo", "getClass", "name", "ordinal", "size", "length",
    "isEmpty", "contains", "containsKey", "add", "addAll", "clear", "set", "entrySet", "hasNext",
    "isPresent", "append", "close", "flush", "read", "write", "run", "start", "accept", "test",
    "getName", "getMessage", "getCause", "complete", "completeExceptionally", "isDone", "cancel",
}  # fmt: skip
