// The libraries come from Debian's /usr/share/maven-repo, so it builds offline.
plugins { java }
repositories { maven { url = uri("/usr/share/maven-repo") } }
dependencies {
    testImplementation("org.junit.jupiter:junit-jupiter:debian")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher:debian")
}

tasks.test {
    useJUnitPlatform()
    javaLauncher = javaToolchains.launcherFor {
        languageVersion = JavaLanguageVersion.of(17)
        vendor = JvmVendorSpec.matching("cjvm")
    }
}
