import freemarker.template.*;
import java.io.StringWriter;
import java.util.*;
import org.jsoup.Jsoup;
import org.jsoup.safety.Safelist;

public class Forum {
    static final String PAGE = """
        <#ftl output_format="HTML"><#setting locale="en_GB">
        <#macro card post class><div class="post ${class}" id=p${post.id?c}><h3>${post.author?cap_first}</h3><#nested></div></#macro>
        <!doctype html><title>Page ${page}</title>
        <#list posts?sort_by("votes")?reverse as post>
          <@card post post?item_parity>
            <p>${post.text}<p><#if post.votes gt 4000><b>Popular</b><#else><i onclick="vote()">Vote</i></#if>
            <table><tr><td>${post.votes}<td>${(post.votes / 7)?string("0.00")}</table>
            <ul><#list post.tags?split(",") as tag><li><a href="https://example.org/${tag}">${tag?upper_case}</a></#list></ul>
          </@card>
        </#list>""";

    public static void main(String[] args) throws Exception {
        var template = new Template("page", PAGE, new Configuration(Configuration.VERSION_2_3_28));
        var random = new Random(1);
        long sum = 0;
        for (int page = Integer.parseInt(args[0]); page > 0; page--) {
            var posts = new ArrayList<Map<String, Object>>();
            for (int i = 0; i < 60; i++)
                posts.add(Map.of("id", i, "author", "user" + random.nextInt(99), "votes", random.nextInt(5000),
                                 "text", "Is 1 < 2 & \"why\"? ".repeat(1 + random.nextInt(5)), "tags", "help,topic" + random.nextInt(9)));
            var html = new StringWriter();
            template.process(Map.of("page", page, "posts", posts), html);
            var found = Jsoup.parse(html.toString()).select("div.odd:has(b) > h3, li a[href$=3], td:nth-child(2)");
            sum = sum * 31 + found.text().hashCode() + Jsoup.clean(html.toString(), Safelist.relaxed()).hashCode();
        }
        System.out.println(sum);
    }
}
