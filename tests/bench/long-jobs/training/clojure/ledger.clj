(require '[clojure.edn :as edn] '[clojure.string :as string] '[clojure.walk :as walk])

(def random (java.util.Random. 1))
(defn pick [limit] (.nextInt ^java.util.Random random (int limit)))
(defn account [] (keyword (str "account-" (pick 300))))
(defn event [] {:kind (nth [:deposit :transfer :tag] (pick 3)) :from (account) :to (account) :amount (pick 1000)})

(defmulti post (fn [_ event] (:kind event)))
(defmethod post :deposit [ledger {:keys [to amount]}] (update-in ledger [to :balance] (fnil + 0) amount))
(defmethod post :tag [ledger {:keys [to amount]}] (update-in ledger [to :tags] (fnil conj (sorted-set)) (mod amount 20)))
(defmethod post :transfer [ledger {:keys [from amount] :as event}]
  (reduce post ledger [(assoc event :kind :deposit) {:kind :deposit :to from :amount (- amount)}]))

(defn report [ledger]
  (->> (for [[id {:keys [balance tags] :or {balance 0}}] ledger, tag tags :when (pos? balance)]
         {:id (string/upper-case (name id)) :tag tag :balance balance})
       (group-by :tag)
       (into (sorted-map) (map (fn [[tag rows]] [tag (vec (take 10 (sort-by (juxt :balance :id) rows)))])))
       walk/stringify-keys))

(defn month [ledger]
  (let [ledger (reduce post ledger (repeatedly 1500 event))]
    (println (hash (edn/read-string (pr-str (report ledger)))))
    ledger))

(nth (iterate month {}) (Long/parseLong (first *command-line-args*)))
