public class Palindrome {
    static boolean isVowel(char c) {
        return "aeiou".indexOf(c) >= 0;
    }

    public static void main(String[] args) {
        String word = "stressed";
        StringBuilder sb = new StringBuilder(word);
        sb.reverse();
        char[] letters = word.toCharArray();
        char first = letters[0];
        boolean vowel = isVowel(first);
        boolean same = word.contentEquals(sb);
        System.out.println(sb + " " + vowel + " " + same);
    }
}
