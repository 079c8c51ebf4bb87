// Closures, dynamic dispatch and builders.
class Entry { String account; BigDecimal amount; int month }
def random = new Random(5)
def entries = (1..30000).collect {
    new Entry(account: "acct${random.nextInt(40)}", amount: random.nextInt(100000) / 100, month: it % 12)
}
def totals = entries.groupBy { it.account }.collectEntries { name, rows -> [name, rows*.amount.sum()] }
Integer.metaClass.triangle = { -> (1..delegate).inject(0) { sum, n -> sum + n } }
println totals.sort { -it.value }.take(3)
println((1..300).sum { it.triangle() })
new groovy.xml.MarkupBuilder().ledger { totals.sort().take(2).each { name, sum -> account(id: name, sum) } }
println()
