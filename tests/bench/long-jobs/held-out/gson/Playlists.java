import com.google.gson.*;
import com.google.gson.reflect.TypeToken;
import java.util.*;

public class Playlists {
    static final Random random = new Random(1);

    enum Genre { FOLK, JAZZ, OPERA }

    static class Track {
        String title = "Track \"" + random.nextInt(9999) + "\" <live>";
        Genre mainGenre = Genre.values()[random.nextInt(3)];
        double rating = random.nextInt(50) / 8.0;
        int[] weeklyPlays = {random.nextInt(100), random.nextInt(1000), random.nextInt(10000)};
    }

    static class Playlist {
        long id = random.nextLong();
        boolean shared = random.nextBoolean();
        List<Track> tracks = new ArrayList<>();
        Map<String, Integer> votes = new TreeMap<>();
    }

    public static void main(String[] args) {
        Gson gson = new GsonBuilder().setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES).setPrettyPrinting().create();
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            var lists = new ArrayList<Playlist>();
            for (int i = 0; i < 60; i++) {
                var list = new Playlist();
                for (int tracks = random.nextInt(20); tracks > 0; tracks--) list.tracks.add(new Track());
                for (int votes = 0; votes < 4; votes++) list.votes.put("user" + random.nextInt(99), votes);
                lists.add(list);
            }
            JsonArray tree = JsonParser.parseString(gson.toJson(lists)).getAsJsonArray();
            tree.forEach(list -> list.getAsJsonObject().addProperty("shared", true));
            for (Playlist list : gson.fromJson(tree.toString(), new TypeToken<List<Playlist>>() {}))
                sum = sum * 31 + list.id + list.votes.hashCode() + list.tracks.stream().mapToInt(track -> track.title.hashCode()).sum();
        }
        System.out.println(sum);
    }
}
