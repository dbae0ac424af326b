import com.google.common.base.*;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.graph.*;
import com.google.common.hash.*;
import java.util.Random;

public class Flights {
    public static void main(String[] args) {
        var random = new Random(1);
        var fields = Splitter.on(';').trimResults().withKeyValueSeparator('=');
        LoadingCache<String, String> names = CacheBuilder.newBuilder().maximumSize(100).concurrencyLevel(1)
            .build(CacheLoader.from(name -> CaseFormat.LOWER_HYPHEN.to(CaseFormat.UPPER_CAMEL, name)));
        Hasher digest = Hashing.murmur3_128().newHasher();
        for (int day = Integer.parseInt(args[0]); day > 0; day--) {
            Table<String, String, Integer> seats = TreeBasedTable.create();
            SetMultimap<String, Integer> gates = LinkedHashMultimap.create();
            Multiset<String> arrivals = HashMultiset.create();
            RangeSet<Integer> busy = TreeRangeSet.create();
            MutableGraph<String> routes = GraphBuilder.directed().allowsSelfLoops(true).build();
            for (int i = 0; i < 2000; i++) {
                var flight = ImmutableMap.copyOf(fields.split(Joiner.on("; ").join(
                    "from=port-of-" + random.nextInt(150), "to=port-of-" + random.nextInt(150), "at=" + random.nextInt(86400))));
                String from = names.getUnchecked(flight.get("from")), to = names.getUnchecked(flight.get("to"));
                int at = Integer.parseInt(flight.get("at"));
                seats.put(from, to, at % 300);
                gates.put(from, at % 12);
                arrivals.add(to);
                busy.add(Range.closedOpen(at, at + 60));
                routes.putEdge(from, to);
            }
            var busiest = Ordering.<String>natural().onResultOf((String port) -> arrivals.count(port) + port).greatestOf(arrivals.elementSet(), 20);
            for (String port : busiest)
                digest.putInt(Graphs.reachableNodes(routes, port).size()).putUnencodedChars(seats.column(port).toString())
                    .putInt(Sets.intersection(gates.get(port), gates.get(busiest.get(0))).size());
            digest.putInt(ImmutableRangeSet.copyOf(busy).complement().asRanges().size());
        }
        System.out.println(digest.hash());
    }
}
