package rekal.search.statement;

class SplitterTest {}
