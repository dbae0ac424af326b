public class Playlist {
    static class Song {
        String title;
        Song prev, next;
    }

    Song first, last;
    int size;

    void add(String title) {
        Song song = new Song();
        song.title = title;
        song.prev = last;
        if (last == null) first = song;
        else last.next = song;
        last = song;
        size++;
    }

    public static void main(String[] args) {
        Playlist list = new Playlist();
        for (String title : new String[] {"Intro", "Blue", "Rain", "Echo", "Home", "Outro"}) list.add(title);
        Song gone = list.first.next;
        gone.prev.next = gone.next;
        gone.next.prev = gone.prev;
        System.out.println(--list.size);
    }
}
