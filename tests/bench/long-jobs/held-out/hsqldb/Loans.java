import java.sql.*;
import java.util.Random;

public class Loans {
    static PreparedStatement with(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        return statement;
    }

    public static void main(String[] args) throws SQLException {
        var random = new Random(1);
        try (Connection db = DriverManager.getConnection("jdbc:hsqldb:mem:library"); Statement sql = db.createStatement()) {
            sql.execute("create table book (id int primary key, title varchar(40), shelf int, lent int)");
            sql.execute("create table loan (id int identity, book int references book, reader varchar(20), fine decimal(8, 2))");
            sql.execute("create index by_reader on loan (reader)");
            db.setAutoCommit(false);
            var buy = db.prepareStatement("insert into book values (?, ?, ?, 0)");
            for (int i = 0; i < 1000; i++) with(buy, i, "Volume " + random.nextInt(99999), i % 37).execute();
            db.commit();
            var lend = db.prepareStatement("insert into loan (book, reader, fine) values (?, ?, ? * 0.05)");
            var count = db.prepareStatement("update book set lent = lent + 1 where id = ?");
            long sum = 0;
            for (int i = Integer.parseInt(args[0]); i > 0; i--) {
                int book = random.nextInt(1000);
                String reader = "reader" + random.nextInt(400);
                with(lend, book, reader, random.nextInt(90)).execute();
                with(count, book).execute();
                if (i % 20 == 0) db.rollback();
                else db.commit();
                if (i % 25 != 0) continue;
                try (ResultSet rows = sql.executeQuery("select shelf, sum(fine), max(upper(title)), sum(lent) from loan join book on book = book.id"
                        + " where reader = '" + reader + "' and title like '%1%' group by shelf order by 2 desc, 1")) {
                    while (rows.next()) sum = sum * 31 + (rows.getString(2) + rows.getString(3)).hashCode() + rows.getInt(4);
                }
            }
            System.out.println(sum);
        }
    }
}
