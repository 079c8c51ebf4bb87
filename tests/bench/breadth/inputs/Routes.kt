data class Stop(val name: String, val minutes: Int)

sealed class Route {
    class Direct(val stops: List<Stop>) : Route()
    class Changing(val first: Route, val second: Route) : Route()
}

fun Route.minutes(): Int = when (this) {
    is Route.Direct -> stops.sumBy { it.minutes }
    is Route.Changing -> first.minutes() + 5 + second.minutes()
}

inline fun <reified T : Route> Iterable<Route>.quickest() = filterIsInstance<T>().minBy { it.minutes() }
