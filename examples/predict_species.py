"""From a spreadsheet of counts to a fitted model, a prediction and a figure (the plot extra)."""

from pathlib import Path

from gemexact import fit, read_counts

counts = read_counts(Path(__file__).with_name("data") / "naegleria_aerobic.csv")
result = fit(counts, "pitman-yor")
print(result)
print("Goodness of fit: p =", result.goodness_of_fit(seed=1, samples=39).p_value)

prediction = result.predict(2 * counts.n)
print(prediction)
prediction.plot().savefig("discovery.png")
