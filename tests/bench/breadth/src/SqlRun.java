import java.sql.*;

/** Fills and queries the database of the URL that it is given. */
public class SqlRun {
    public static void main(String[] args) throws SQLException {
        Work work = new Work(3);
        System.setProperty("derby.stream.error.field", "java.lang.System.err");
        try (Connection db = DriverManager.getConnection(args[0]); Statement sql = db.createStatement()) {
            db.setAutoCommit(false);
            sql.execute("create table sales (id int primary key, item varchar(20), price int)");
            sql.execute("create index by_item on sales (item)");
            PreparedStatement insert = db.prepareStatement("insert into sales values (?, ?, ?)");
            for (int id = 0; id < Work.scaled(40_000); id++) {
                insert.setInt(1, id);
                insert.setString(2, work.word(3000));
                insert.setInt(3, work.next(1000));
                insert.executeUpdate();
            }
            sql.execute("update sales set price = price + 1 where price < 300");
            db.commit();
            long sum = 0;
            ResultSet rows = sql.executeQuery("select item, sum(price) from sales group by item order by item");
            while (rows.next()) sum = Work.mix(sum, rows.getString(1).hashCode() + rows.getLong(2));
            db.commit();
            Work.report("sales", sum);
        }
    }
}
