"""Save pictures of attention, of copying and of the graph in the current folder. Needs the `plot` extra."""

import graphwriter as gw

graph = [
    ("Ada Lovelace", "birthPlace", "London"),
    ("Ada Lovelace", "birthDate", "1815-12-10"),
    ("London", "country", "England"),
]
explanation = gw.load().explain(graph)
explanation.plot().savefig("attention.png")
explanation.plot("copy").savefig("copy.png")
gw.plots.plot_graph(graph).savefig("graph.svg")
print(explanation.text)
