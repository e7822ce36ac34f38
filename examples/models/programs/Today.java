import java.util.Date;

/** Prints whatever the real Date, its model or its peer says. */
public class Today {
  public static void main(String[] args) {
    System.out.println(new Date());
  }
}
