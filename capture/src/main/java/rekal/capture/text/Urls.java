package rekal.capture.text;

/** Addresses, as messages show them. */
public final class Urls {
    private Urls() {}

    /** Without a URL's user and password, which may be a credential, or may be dressed up as a host. Other text stays as it is. */
    public static String withoutUser(String address) {
        return address.replaceFirst("//[^/]*@", "//");
    }
}
